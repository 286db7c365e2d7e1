# Two projects share the same hosts 4 to 1, whatever the size of their tasks.
#
# "ComBoS" marks a value from the sample files of github.com/Ksenia-C/combos. The client
# has BOINC's defaults. The rest is assumed.
version: 1
name: Resource shares
duration: 30 d               # assumed

projects:
  - name: long-tasks
    workload: {kind: endless, work: 100 TFLOP}   # assumed
    deadline: 14 d           # assumed
  - name: short-tasks
    workload: {kind: endless, work: 20 TFLOP}    # assumed
    deadline: 7 d            # assumed

hosts:
  - name: volunteer
    count: 100               # ComBoS
    cores: [1, 2, 4]         # assumed
    # ComBoS: the mean and range of 209 measured speeds; the law is assumed
    speed: {distribution: normal, mean: 4.03 GFLOPS, deviation: 1.2 GFLOPS, min: 0.92 GFLOPS, max: 6.9 GFLOPS}
    on_period: {distribution: gamma, shape: 0.357, scale: 43.652 h}   # ComBoS
    off_period: {distribution: exponential, mean: 6.67 h}             # ComBoS
    shares: {long-tasks: 400, short-tasks: 100}                       # ComBoS: 4 to 1
