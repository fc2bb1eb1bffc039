local service(name, port=80) = {
  local labels = { app: name },
  kind: 'Service',
  metadata: { name: name, labels: labels },
  spec: { ports: [{ port: port }], selector: $.metadata.labels },
  assert port > 0 : 'bad port %d' % port,
};
local withLabel(key, value) = { metadata+: { labels+: { [key]: value } } };
service('web', port=8080) + withLabel('tier', 'front') { spec+: { ports+: [{ port: 443 }] } }
