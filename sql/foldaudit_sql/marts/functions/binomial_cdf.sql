-- The chance of at most `hits` in `trials`, each with the chance `rate`.
create macro binomial_cdf(hits, trials, rate) as least(1, list_sum(list_transform(
    range(hits + 1),
    lambda k: case
        when rate >= 1 then (k = trials)::double
        else exp(internal.log_choose(trials, k) + k * ln(rate) + (trials - k) * ln(1 - rate))
    end
)))
