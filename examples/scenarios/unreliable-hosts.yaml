# A batch on ten good hosts and ten that return wrong results: the policy experiment
# in Petrenko and Kurochkin, "Simulation of Volunteer Computing in a Desktop Grid
# System" (2024). Its own settings are unpublished. "ComBoS" marks a value from the
# closest sample file of github.com/Ksenia-C/combos; the rest is assumed.
version: 1
name: Unreliable hosts

projects:
  - name: batch
    workload:
      kind: batch
      tasks: 800             # assumed: about as many hours of all hosts as theirs
      work: 2 TFLOP          # ComBoS
    input_size: 1024 B       # ComBoS
    output_size: 11 kB       # ComBoS
    deadline: 400 h          # ComBoS
    quorum: 1                # ComBoS
    validator: check         # ComBoS
    max_errors: 100          # assumed, so that no task is given up
    max_results: 200         # assumed

client:
  min_buffer: 10 min         # assumed
  extra_buffer: 50 min       # ComBoS: a buffer of an hour
  min_backoff: 3 min         # ComBoS
  max_backoff: 3 min         # ComBoS
  report_delay: 0            # assumed

hosts:
  - &good
    name: good
    count: 10                # ComBoS
    # ComBoS: the mean and range of 209 measured speeds; the law is assumed
    speed: {distribution: normal, mean: 4.03 GFLOPS, deviation: 1.2 GFLOPS, min: 0.92 GFLOPS, max: 6.9 GFLOPS}
    on_period: {distribution: gamma, shape: 0.357, scale: 43.652 h}   # ComBoS
    off_period: {distribution: exponential, mean: 6.67 h}             # ComBoS
    error_rate: 5%           # ComBoS
    wrong_rate: 1%           # ComBoS
    bandwidth: 50 Mbit/s     # ComBoS
    latency: 7.3 ms          # ComBoS
  - <<: *good
    name: bad
    bad: true
    wrong_rate: 60%          # the experiment goes from 20% to 90%
