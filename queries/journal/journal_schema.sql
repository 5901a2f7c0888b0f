-- The journal's format, in SQLite. docs/labels.md describes it for those who read one.
create table entries (
    id integer primary key,
    time text not null,           -- UTC, ISO 8601
    reviewer text not null,
    action text not null,
    test_id text not null,        -- these four, with `traits`, describe the trial
    condition text not null,
    digest text not null,
    occurrence integer not null,
    seen text,                    -- the tier that the reviewer saw
    old text,                     -- the tier that stood before
    new text,                     -- the tier that the reviewer gave
    stands text,                  -- the tier that stands afterwards
    opinions text not null,       -- JSON: each reviewer behind the standing tier or disputing it, with their tier
    note text,                    -- null leaves a note or owner as it is, and '' removes it
    owner text,
    origin text,                  -- where a carried, merged or suggested tier came from, or how the evidence changed
    subject integer,              -- the same in every entry about one trial; null in an entry made under format 1
    traits text,
    doubt text                    -- why the standing tier waits to be confirmed
);

create table saves (
    id integer primary key,
    time text not null,
    through integer not null,     -- the newest entry that was written back
    before text not null,         -- the file's signature
    after text not null,
    done integer not null,
    run text                      -- the run's fingerprint, by which the journal of a copy is recognised
);

create trigger entries_are_not_changed before update on entries begin select raise(abort, 'the journal only grows'); end;

create trigger entries_are_not_removed before delete on entries begin select raise(abort, 'the journal only grows'); end;

pragma application_id = {application_id};

pragma user_version = {version}
