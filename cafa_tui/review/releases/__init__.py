"""A folder of runs, week after week: findings, waivers and approvals."""
