# An evolutionary search behind a queue that it shares with other users.
#
# "paper" marks a value from Khrapov, Proceedings of ISP RAS 32(4), 2020, pp. 133-140;
# "slides" one from Petrenko and Kurochkin, "Simulation of Volunteer Computing in a
# Desktop Grid System" (2024), read as hours. The rest is assumed.
version: 1
name: Evolutionary search

projects:
  - name: search
    workload:
      kind: evolution
      generations: 10        # assumed
      chains: 30             # assumed; paper: from 1 to several hundred
      jobs_per_chain: {min: 3, max: 4}   # paper
      # paper: about an hour a job; the spread is assumed
      work: {distribution: lognormal, median: 14.4 TFLOP, sigma: 0.4}
      shared_queue: {tasks: 200}         # assumed: other users' tasks that are always ahead
    input_size: 2 MB         # assumed
    output_size: 5 MB        # assumed
    deadline: 1 d            # assumed
    server: {assimilation_time: 10 s}    # assumed: the algorithm's step between two jobs

client: {min_buffer: 30 min, extra_buffer: 2 h}   # assumed

hosts:
  - &steady
    name: steady
    count: 30                # assumed
    cores: [1, 2, 4]         # assumed
    speed: {distribution: normal, mean: 4 GFLOPS, deviation: 1.2 GFLOPS, min: 1 GFLOPS}   # assumed
    on_period: {distribution: gamma, shape: 0.357, scale: 43.652 h}   # slides
    off_period: {distribution: exponential, mean: 1.626 h}            # slides
    error_rate: 1%           # assumed
    loss_rate: 1%            # assumed
    bandwidth: 10 Mbit/s     # assumed
  - <<: *steady
    name: unsteady
    bad: true
    on_period: {distribution: exponential, mean: 1.111 h}             # slides
    off_period: {distribution: exponential, mean: 2.857 h}            # slides
    error_rate: 5%           # assumed
    loss_rate: 15%           # assumed; paper: 5 to 10% of all jobs are delayed
