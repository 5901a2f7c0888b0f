-- The labels as they would be if a proposal were accepted.
(
    from labels anti join {proposal} using (trial_no)
    union all by name
    select trial_no, tier, json_object({reviewer}, tier)::text as opinions from {proposal}
)
