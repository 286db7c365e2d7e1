# Every key of version 1.
version: 1
name: Every key
policy: v2:90
duration: 1 y
client: boinc

projects:
  - name: search
    workload:
      kind: evolution
      generations: 2
      chains: 5
      jobs_per_chain: {min: 2, max: 3}
      work: {distribution: uniform, min: 1 TFLOP, max: 2 TFLOP}
      shared_queue: {tasks: 4, work: 5 TFLOP}
    input_size: 2 MiB
    output_size: 10 kB
    deadline: 2 d
    quorum: 2
    replicas: 3
    validator: compare
    max_errors: 9
    max_successes: 8
    max_results: 20
    cancel_unneeded: false
    server:
      schedulers: 2
      request_time: 3 ms
      data_servers: 2
      data_rate: 10 MB/s
      generation_time: 1 s
      validation_time: 2 s
      assimilation_time: 3 s
  - name: replayed
    workload: {kind: replay, trace: trace-v1.csv, speed: 2 GFLOPS, scale: 0.5}
  - name: batch
    workload: {kind: batch, tasks: 6, work: [1 TFLOP, 3 TFLOP]}
  - name: filler
    workload: {kind: endless, stock: 5, work: {distribution: constant, value: 9 TFLOP}}

hosts:
  - name: home
    count: 8
    cores: [1, 4]
    speed: {distribution: lognormal, median: 4 GFLOPS, sigma: 0.3}
    slowdown: {distribution: normal, mean: 2, deviation: 0.5, max: 4}
    on_period: {distribution: weibull, shape: 0.8, scale: 9 h}
    off_period: {distribution: hyperexponential, mean: 2 h, deviation: 5 h}
    error_rate: 2%
    wrong_rate: 0.03
    loss_rate: 1%
    bad: true
    bandwidth: 20 Mbit/s
    shared_bandwidth: 1 Gbit/s
    latency: 20 ms
    shares: {search: 3, batch: 1, filler: 1}
    client:
      min_buffer: 1 h
      extra_buffer: 2 h
      min_backoff: 1 min
      max_backoff: 1 h
      report_delay: 10 min
      first_contact: 5 min
      time_slice: 30 min
  - name: office
    count: 4
    speed: {file: hosts-v1.csv, column: gflops, unit: GFLOPS, min: 1 GFLOPS}
    availability: {file: hosts-v1.csv, unit: h, period: 1 d, repeat: true}
  - name: lab
    count: 2
    speed: 6 GFLOPS
    on_period: {distribution: gamma, shape: 2, scale: 10 h}
    off_period:
      distribution: hyperexponential
      phases: [{probability: 75%, mean: 10 min}, {probability: 25%, mean: 8 h}]
    slowdown: {distribution: exponential, mean: 1.5}
