// At most one is inside.
A[] (sum (i : name_t) P(i).Inside) <= 1

// A write lands.
P(1).Writing --> P(1).Waiting

// How long after its write can one be inside?
inf{P(1).Inside}: P(1).x
