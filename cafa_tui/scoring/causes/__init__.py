"""Why a trial failed: the stretches that could have broken it, the likeliest one, and the fix that it calls for."""
