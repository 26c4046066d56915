-- A counted table for `rocreport build --count cases`, which gives the same numbers as the rows.
-- Group by all the scores at once: that keeps the models paired.
-- Do not filter out nulls: rocreport reports them, and drops them only with --drop-missing.
SELECT split, region, label, forest, network, credit, COUNT(*) AS cases
FROM predictions
GROUP BY split, region, label, forest, network, credit
