# A batch on hosts that are on 91% of the time and hosts that are on 15% of it.
#
# "slides" marks a value from Petrenko and Kurochkin, "Simulation of Volunteer Computing
# in a Desktop Grid System" (2024), read as hours, and "ComBoS" one from the sample
# files of github.com/Ksenia-C/combos. The client has BOINC's defaults. The rest is assumed.
version: 1
name: Rarely available hosts

projects:
  - name: batch
    workload:
      kind: batch
      tasks: 2000            # assumed
      work: {distribution: lognormal, median: 20 TFLOP, sigma: 0.3}   # assumed
    input_size: 1024 B       # ComBoS
    output_size: 11 kB       # ComBoS
    deadline: 7 d            # BOINC's default

hosts:
  - &steady
    name: steady
    count: 30                # assumed
    # ComBoS: the mean and range of 209 measured speeds; the law is assumed
    speed: {distribution: normal, mean: 4.03 GFLOPS, deviation: 1.2 GFLOPS, min: 0.92 GFLOPS, max: 6.9 GFLOPS}
    on_period: {distribution: gamma, shape: 0.357, scale: 43.652 h}   # slides
    off_period: {distribution: exponential, mean: 1.626 h}            # slides
    error_rate: 1%           # assumed
    bandwidth: 50 Mbit/s     # ComBoS
    latency: 7.3 ms          # ComBoS
  - <<: *steady
    name: rare
    count: 60                # assumed
    bad: true
    on_period: {distribution: exponential, mean: 1.167 h}             # slides
    off_period: {distribution: exponential, mean: 6.667 h}            # slides
