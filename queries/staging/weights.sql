-- The policy's weights.
create macro weight_of(tier) as (case tier {weights} end)::double;
create macro lowest_weight() as {lowest}::double;
create macro highest_weight() as {highest}::double;
create macro default_owner(attribution) as nullif(case attribution {owners} end, '');
create macro is_high_risk(risk_tier) as list_contains({high_risk}::text[], folded(risk_tier));
