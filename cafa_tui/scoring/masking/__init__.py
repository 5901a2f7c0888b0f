"""What must not appear on a shared screen. docs/policy.md lists the rules."""
