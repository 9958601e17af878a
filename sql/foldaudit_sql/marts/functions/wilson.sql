-- An end of the 95% Wilson score interval (Wilson 1927). `side` is -1 or 1.
create macro wilson(hits, trials, side, z := 1.959963984540054::double) as case
    when trials > 0
        then round(
                (hits + z * z / 2 + side * z * sqrt(hits * (trials - hits) / trials + z * z / 4))
                / (trials + z * z),
                12
            )
end
