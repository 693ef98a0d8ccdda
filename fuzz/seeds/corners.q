A[] forall (i : name_t) P(i).Inside imply P(i).x < N
sup{P(1).Inside}: P(1).x, sum (i : int[1,N]) P(i).Waiting
"P"(1).Writing --> deadlock
For each i in name_t, if P(i).Writing then in response {P(i).Waiting} within N
