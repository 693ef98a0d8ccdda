<?xml version="1.0" encoding="utf-8"?>
<nta>
  <declaration>// A level crossing whose gate may be too slow.
const int WARNING = 4;  // the least time from the signal to the crossing
const int CLOSING = 5;  // the most that the gate needs
chan near, gone;</declaration>
  <template>
    <name>Train</name>
    <declaration>clock x;</declaration>
    <location id="far" x="0" y="0"><name x="-45" y="-8">Far</name></location>
    <location id="near" x="240" y="0">
      <name x="260" y="-17">Near</name>
      <label kind="invariant" x="260" y="0">x &lt;= 8</label>
    </location>
    <location id="inside" x="240" y="150">
      <name x="260" y="133">Inside</name>
      <label kind="invariant" x="260" y="150">x &lt;= 10</label>
    </location>
    <init ref="far"/>
    <transition>
      <source ref="far"/><target ref="near"/>
      <label kind="synchronisation" x="100" y="-38">near!</label>
      <label kind="assignment" x="100" y="-21">x = 0</label>
    </transition>
    <transition>
      <source ref="near"/><target ref="inside"/>
      <label kind="guard" x="250" y="66">x &gt;= WARNING</label>
    </transition>
    <transition>
      <source ref="inside"/><target ref="far"/>
      <label kind="synchronisation" x="100" y="128">gone!</label>
      <nail x="0" y="150"/>
    </transition>
  </template>
  <template>
    <name>Gate</name>
    <declaration>clock y;</declaration>
    <location id="open" x="0" y="0"><name x="-55" y="-8">Open</name></location>
    <location id="closing" x="240" y="0">
      <name x="260" y="-17">Closing</name>
      <label kind="invariant" x="260" y="0">y &lt;= CLOSING</label>
    </location>
    <location id="closed" x="240" y="150"><name x="260" y="142">Closed</name></location>
    <init ref="open"/>
    <transition>
      <source ref="open"/><target ref="closing"/>
      <label kind="synchronisation" x="100" y="-38">near?</label>
      <label kind="assignment" x="100" y="-21">y = 0</label>
    </transition>
    <transition>
      <source ref="closing"/><target ref="closed"/>
      <label kind="guard" x="250" y="66">y &gt;= 2</label>
    </transition>
    <transition>
      <source ref="closed"/><target ref="open"/>
      <label kind="synchronisation" x="100" y="128">gone?</label>
      <nail x="0" y="150"/>
    </transition>
  </template>
  <system>system Train, Gate;</system>
  <queries>
    <query><formula>A[] not deadlock</formula><comment>Something can always happen.</comment></query>
    <query><formula>Gate.Closed --&gt; Gate.Open</formula><comment>The road is not shut for ever.</comment></query>
    <query><formula>A[] Train.Inside imply Gate.Closed</formula><comment>Fails unless WARNING exceeds CLOSING.</comment></query>
    <query><formula>A&lt;&gt; Train.Inside</formula><comment>Fails: no train has to come.</comment></query>
    <query><formula>sup{Gate.Closed}: Gate.y</formula><comment>The longest that a car waits.</comment></query>
  </queries>
</nta>
