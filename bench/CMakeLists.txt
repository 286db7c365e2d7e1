# Programs that the benchmark scripts drive.
