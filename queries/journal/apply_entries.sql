-- Brings `labels` up to date with new entries.
merge into labels
using (
    with latest as ({latest}),

    described as (
        select
            opinions,
            map_entries(opinions::json::map(text, text)) as views,
            len(list_distinct(list_transform(views, lambda v: v.value))) > 1 as disputed,
            array_to_string(list_transform(views, lambda v: v.key || if(disputed, ' ' || v.value, '')), ', ') as reviewers
        from (select distinct opinions from latest)
    )

    select trial_no, subject, tier, opinions, disputed, nullif(reviewers, '') as reviewers, note, owner, doubt
    from latest
    join described using (opinions)
) as latest using (trial_no)
when matched then update set
    subject = latest.subject,
    tier = latest.tier,
    doubt = latest.doubt,
    opinions = latest.opinions,
    disputed = latest.disputed,
    reviewers = latest.reviewers,
    note = coalesce(latest.note, labels.note),
    owner = coalesce(latest.owner, labels.owner)
when not matched then insert
