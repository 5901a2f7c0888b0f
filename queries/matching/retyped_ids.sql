-- Labels whose test is gone, while one that a spreadsheet would make of its id is here: 0042 as 42, or 1-2 as 02-Jan.
with former as (
    from ({former}) where tier is not null and by_people and test_id not in (select test_id from run)
),

suspects as (
    select
        test_id, folded(condition) as condition, short_digest(wording(reference_text)) as said,
        as_number(test_id) as number, regexp_full_match(test_id, $retyped) as is_retyped
    from run
    where exists (from former) and (as_number(test_id) is not null or regexp_full_match(test_id, $retyped))
),

found as (
    select former.subject, former.test_id as was, suspects.test_id as now
    from former
    join suspects on suspects.condition = former.condition and suspects.number = as_number(former.test_id)
    union all
    select former.subject, former.test_id, suspects.test_id
    from former
    join suspects on suspects.condition = former.condition and suspects.said = split_part(former.digest, ':', 1)
    where is_retyped
)

select count(distinct subject), min(was), arg_min(now, was) from found having count(*) > 0
