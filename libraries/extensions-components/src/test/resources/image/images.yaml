caBundle: {inline: ignored}
images:
  - {name: dns, repository: example.com/dns, tag: 1.10, sourceRepository: ignored}
  - {name: dns, repository: example.com/dns, tag: new, runtimeVersion: ">= 1.33"}
  - {name: proxy, repository: example.com/proxy}
  - {name: agent, ref: "example.com/agent:arm", architectures: [arm64]}
