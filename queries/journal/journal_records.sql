-- The tables that format 2 adds.
create table proofs (
    id integer primary key,
    time text not null,
    nlu text not null,
    key text not null,            -- a digest of the trial's texts, intents and entities
    stretches text not null       -- JSON: for each, its start and stop among the words said, then among those heard
);

create table draws (
    id integer primary key,
    time text not null,
    reviewer text not null,
    run text not null,            -- the run's fingerprint
    through integer not null,     -- the newest entry at the time: what was labelled by then is not drawn from
    seed integer not null,
    size integer not null,
    strata text,                  -- JSON: the name and size of each; null in a row that only extends the draw before
    members text                  -- JSON: each one's identity and stratum, in their order, with some in reserve
)
