-- The natural logarithm of the binomial coefficient.
create macro internal.log_choose(n, k) as lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
