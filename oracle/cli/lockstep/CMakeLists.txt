lockstep_add_command(lockstep
  SOURCES command.c conform.c diff.c gen.c languages.c main.c oracles.c record.c report.c run.c serve.c sides.c
  LINK lockstep_harness lockstep_inputs lockstep_report)
