module lockstep/protocol

go 1.23
