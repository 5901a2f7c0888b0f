-- The journal's mirror. An entry whose trial is no longer in the run has no trial number.
create table journal (
    trial_no int, id bigint, time text, reviewer text, action text, test_id text, condition text, digest text,
    occurrence int, seen text, old text, new text, stands text, opinions text, note text, owner text, origin text,
    subject bigint, traits text, doubt text
);

create table proofs (time text, nlu text, key text, stretches text);

create table draws (time text, reviewer text, note text);
create table sampled (trial_no int, place int, stratum text, stratum_size int);
create table labelled_before (trial_no int);

-- What would be logged, were the run not read-only.
create table unlogged as from journal;

-- Where each trial with an entry stands now.
create table labels (
    trial_no int, subject bigint, tier text, opinions text, disputed boolean, reviewers text, note text, owner text,
    doubt text
);
