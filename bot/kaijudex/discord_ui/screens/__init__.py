"""What members see. Each function turns values into a `Reply`, and does no other work."""
