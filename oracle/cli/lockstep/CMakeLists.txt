lockstep_add_command(lockstep
  SOURCES add.c command.c conform.c diff.c features.c gen.c hunt.c languages.c main.c oracles.c record.c reduce.c
          report.c run.c serve.c sides.c
  LINK lockstep_hunt lockstep_harness lockstep_inputs lockstep_report)
