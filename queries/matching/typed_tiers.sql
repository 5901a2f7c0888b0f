-- Which changed tier cells did someone type, and which came with an old copy of the file?
-- Of all the states that the file has been in, the nearest is taken for its source, and what differs from that was
-- typed. A cell that holds its latest tier speaks strongly against an earlier state, which could not have known it.
with cells as (from ({cells}) where file_tier is distinct from known_tier or not noted_since),

steps as (
    select
        trial_no, stands,
        -- A tier that was found in the file was there from the start.
        if(row_number() over by_trial = 1 and action in ('found', 'evidence changed'), 0, id) as since,
        if(file_tier is not distinct from known_tier, 10, 1) * (
            (file_tier is distinct from stands)::int - (file_tier is distinct from lag(stands) over by_trial)::int
        ) as added_distance,
        action = 'outside edit' as is_state
    from journal
    join cells using (trial_no)
    window by_trial as (partition by trial_no order by id)
),

moments as (
    select since, sum(added_distance) as added_distance, bool_or(is_state) as is_state
    from (select since, added_distance, is_state from steps union all select unnest($saves::bigint[]), 0, true)
    where since <= $through
    group by since
),

nearest as (
    select arg_min(since, (distance, -since)) as since
    from (select since, is_state, sum(added_distance) over (order by since) as distance from moments)
    where is_state
),

source as (
    select trial_no, arg_max_null(stands, since) as tier from steps where since <= (from nearest) group by trial_no
),

-- A tier that comes back is its author's again.
authors as (
    select trial_no, arg_max(opinions, id) as opinions
    from journal
    join cells using (trial_no)
    where stands = file_tier and reviewer <> '(file)'
    group by trial_no
)

select
    trial_no,
    file_tier is distinct from source.tier or labels.reviewers = '(file)' as is_typed,
    case when labels.reviewers = '(file)' then authors.opinions end
from cells
join labels using (trial_no)
left join source using (trial_no)
left join authors using (trial_no)
where file_tier <> coalesce(known_tier, '') and file_tier <> coalesce(labels.tier, '')
