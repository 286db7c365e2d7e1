# A week of a project like RakeSearch: endless short tasks on multi-core hosts.
#
# "ComBoS" marks a value from the sample files of github.com/Ksenia-C/combos, and
# "slides" one from Petrenko and Kurochkin, "Simulation of Volunteer Computing in a
# Desktop Grid System" (2024). The rest is assumed, so this is no replica of the project.
version: 1
name: RakeSearch-like
duration: 7 d                # slides

projects:
  - name: rakesearch
    workload:
      kind: endless
      # slides: 2.035e8 GFLOP in 176,620 valid results, a mean of 1.15 TFLOP; the spread is assumed
      work: {distribution: gamma, shape: 4, scale: 288 GFLOP}
    input_size: 1024 B       # ComBoS
    output_size: 11 kB       # ComBoS
    deadline: 18 h           # ComBoS
    quorum: 1                # ComBoS
    max_errors: 8            # ComBoS
    max_results: 10          # ComBoS
    server:
      request_time: 3 ms     # ComBoS
      data_rate: 100 MB/s    # assumed

hosts:
  - name: volunteer
    count: 64                # assumed
    cores: [2, 4, 2, 4, 4, 8, 2, 4, 4, 2, 4, 8, 2, 4, 4, 32]   # assumed
    # ComBoS: the mean and range of 209 measured speeds; the law is assumed
    speed: {distribution: normal, mean: 4.03 GFLOPS, deviation: 1.2 GFLOPS, min: 0.92 GFLOPS, max: 6.9 GFLOPS}
    # slides: sixteen hosts' benchmark speed over their real speed
    slowdown: [1.243, 1.694, 2.084, 2.108, 2.251, 2.267, 2.373, 2.434,
               2.461, 2.540, 2.726, 3.337, 4.619, 6.924, 8.016, 27.093]
    on_period: {distribution: gamma, shape: 0.357, scale: 43.652 h}   # ComBoS
    off_period:              # ComBoS
      distribution: hyperexponential
      phases:
        - {probability: 0.338, mean: 34.48 h}
        - {probability: 0.390, mean: 0.0332 h}
        - {probability: 0.272, mean: 0.9355 h}
    error_rate: 0.69%        # slides: 1,228 of 178,899 results
    bandwidth: 50 Mbit/s     # ComBoS
    latency: 7.3 ms          # ComBoS
    shared_bandwidth: 2 Mbit/s   # ComBoS
    client: {min_buffer: 10 min, extra_buffer: 1 h}   # assumed
