-- count_cases.sql with rounded scores. Counts stay exact at every threshold with that many decimals.
-- For each of your models, copy the lines of the score that is like it:
--   forest   DOUBLE, rounded down
--   network  FLOAT (32 bits), rounded down in its own precision
--   credit   DOUBLE, lower is positive, so rounded up
--
-- FLOOR(score * 100) / 100 would turn 0.29 into 0.28, and a cast to DECIMAL rounds to nearest.
-- So take the nearest step, and the next one if the score fails the comparison with it.
-- A score that would need over 15 digits is left as it is. Nulls and NaN pass through.
WITH settings AS (
    SELECT CAST(1e2 AS DOUBLE) AS scale  -- 1e2 keeps 2 decimals; use 1e0 to 1e9
),
steps AS (
    SELECT
        split, region, label, forest, network, credit, scale,
        ROUND(forest * scale) AS forest_step,
        ROUND(network * scale) AS network_step,
        ROUND(credit * scale) AS credit_step
    FROM predictions CROSS JOIN settings
),
rounded AS (
    SELECT
        split, region, label,
        CASE
            WHEN ABS(forest_step) >= 1e15 THEN forest
            WHEN forest >= forest_step / scale THEN forest_step / scale
            ELSE (forest_step - 1) / scale
        END AS forest,
        CASE
            WHEN ABS(network_step) >= 1e15 THEN network
            WHEN network >= CAST(network_step / scale AS FLOAT) THEN CAST(network_step / scale AS FLOAT)
            ELSE CAST((network_step - 1) / scale AS FLOAT)
        END AS network,
        CASE
            WHEN ABS(credit_step) >= 1e15 THEN credit
            WHEN credit <= credit_step / scale THEN credit_step / scale
            ELSE (credit_step + 1) / scale
        END AS credit
    FROM steps
)
SELECT split, region, label, forest, network, credit, COUNT(*) AS cases
FROM rounded
GROUP BY split, region, label, forest, network, credit
