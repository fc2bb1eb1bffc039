{= date(now(), 'D, d M Y H:i:s P')} {= date('2024-02-30T23:59:59Z', 'l \\t\\h\\e j, U')}
%%lockstep file env.json
{"timezone":"-09:30","now":951782400}