"""Writes a varied, seeded run of any size: most text pairs are distinct, and most trials have entities.

python tests/benchmarks/make_run.py TRIALS OUT.csv [SEED]
"""

import csv
import json
import random
import sys

CONDITIONS = {"clean": 0.04, "phone": 0.08, "noise_15db": 0.12, "noise_5db": 0.3, "phone_noise": 0.2}
ONES = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
SYLLABLES = ["an", "bel", "cor", "da", "el", "fi", "gus", "ha", "ir", "jo", "ka", "lu", "mar", "no", "pe", "ri", "sa"]
MONTHS = ["January", "March", "April", "June", "July", "October", "December"]
SLIPS = ["the", "a", "to", "and", "look", "card", "cart", "uh", "for", "fifteen", "sent", "bay", "not", "saving"]
OPENERS = ["", "", "please ", "I want to ", "can you ", "hello, I need to ", "I would like to "]
HEADER = (
    "test_id,condition,reference_text,asr_transcript,expected_intent,predicted_intent,text_control_pass,"
    "audio_task_success,expected_entities_json,predicted_entities_json,impact_level,risk_tier,voice"
)


def utterance(rng):
    name = "".join(rng.choices(SYLLABLES, k=3)).title()
    account = rng.choice(["savings", "checking", "credit card"])
    hundreds, tens, ones = rng.randrange(9), rng.randrange(8), rng.randrange(9)
    amount = (hundreds + 1) * 100 + (tens + 2) * 10 + ones + 1
    spoken = f"{ONES[hundreds]} hundred {TENS[tens]} {ONES[ones]}"
    digits = rng.choices(range(9), k=4)
    date = f"{rng.choice(MONTHS)} {rng.randint(1, 28)}"
    price = rng.randrange(100, 500_000) / 100
    card = {"card": "".join(str(d + 1) for d in digits)}
    return rng.choice(
        [
            ("transfer", f"send {spoken} dollars to {name} from {account}", {"amount": amount, "to": name}),
            ("pay_bill", f"pay ${price:.2f} to {name} on {date}", {"amount": price, "date": date}),
            ("lock_card", f"lock the card ending in {' '.join(ONES[d] for d in digits)}", card),
            ("balance", f"check the {account} balance that I share with {name}", {"account": account}),
            ("agent", f"speak to {name} about a letter, and don't cancel anything", {}),
        ]
    )


def mishear(rng, text, rate):
    heard = []
    for word in text.split():
        roll = rng.random() / rate
        heard += [word] if roll > 1 else [rng.choice(SLIPS)] if roll > 0.4 else [] if roll > 0.15 else [word, "uh"]
    return " ".join(heard)


def rows(trials, seed):
    tests, noise = random.Random(0), random.Random(seed)
    for number in range(trials):
        if number % len(CONDITIONS) == 0:
            intent, text, entities = utterance(tests)
            text = tests.choice(OPENERS) + text
            control, risk = tests.random() < 0.88, tests.choice(["High", "Medium", "Low"])
        condition = list(CONDITIONS)[number % len(CONDITIONS)]
        heard = mishear(noise, text, CONDITIONS[condition])
        passed = noise.random() < (0.02 if not control else 1 if heard == text else 0.6)
        found = dict(entities)
        if found and not passed and noise.random() < 0.7:
            found[noise.choice(list(found))] = noise.choice([None, noise.randrange(1000)])
        predicted = intent if passed or found != entities else noise.choice(["agent", "fallback", "cancel"])
        outcome = [intent, predicted, int(control), int(passed), json.dumps(entities), json.dumps(found)]
        tier = f"L{noise.randint(1, 4)}" if not passed and noise.random() < 0.05 else ""
        yield [f"T-{number // len(CONDITIONS):07}", condition, text, heard, *outcome, tier, risk, f"voice_{number % 7}"]


def write(trials, path, seed=1):
    with open(path, "w", newline="", encoding="utf-8") as file:  # noqa: PTH123
        csv.writer(file, lineterminator="\n").writerows([HEADER.split(",")])
        csv.writer(file, lineterminator="\n").writerows(rows(trials, seed))


def write_long(trials, path):
    """Turns of about 200 words, each twenty short ones joined."""
    short = rows(20 * trials, 1)
    with open(path, "w", newline="", encoding="utf-8") as file:  # noqa: PTH123
        out = csv.writer(file, lineterminator="\n")
        out.writerow(HEADER.split(","))
        for turns in zip(*[short] * 20, strict=True):
            out.writerow([*turns[0][:2], *(", ".join(turn[side] for turn in turns) for side in (2, 3)), *turns[0][4:]])


if __name__ == "__main__":
    write(int(sys.argv[1]), sys.argv[2], *map(int, sys.argv[3:]))
