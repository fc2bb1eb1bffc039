lockstep_add_layer(model LINK lockstep_gen PkgConfig::CJSON PkgConfig::NETTLE)
