version: 1
resources:
  - type: VirtualMetric/devices
    name: fw
    properties:
      pipelineId: <id of pipelines 'fw_parse'>
      properties:
        port: 6514
        protocol: tcp
        tls:
          cert_name: cert.pem
          key_name: key.pem
          status: true
      relations:
        - id: <id of directors 'cora-dir'>
          type: director
      status: active
      type: syslog
  - type: VirtualMetric/devices
    name: switches
    properties:
      pipelineId: <id of pipelines 'fw_parse'>
      properties:
        port: 514
        protocol: udp
      relations:
        - id: <id of directors 'cora-dir'>
          type: director
      status: active
      type: syslog
  - type: VirtualMetric/directors
    name: cora-dir
    existing: true
  - type: VirtualMetric/pipelines
    name: fw_parse
    properties:
      content: |
        processors:
          # First, as syslog copies the message, and the archive's route has no pipeline.
          - pipeline:
              name: mask_pii
          - syslog:
              field: message
          - grok:
              field: message
              patterns:
                - '%{IP:source.ip}:%{INT:source.port:int} -> %{IP:destination.ip}:%{INT:destination.port:int} %{WORD:event.action}'
          - date:
              field: log.syslog.timestamp
              formats: ["ISO8601"]
              timezone: Europe/Amsterdam
          - drop:
              if: "event.action == 'allow' && destination.port == 53"
          - set:
              field: organization.name
              value: cora
  - type: VirtualMetric/pipelines
    name: mask_pii
    properties:
      content: |
        processors:
          - gsub:
              field: message
              pattern: '\d{3}-\d{2}-\d{4}'
              replacement: '***'
  - type: VirtualMetric/quickRoutes
    name: fw/archive
    properties:
      deviceId: <id of devices 'fw'>
      targetId: <id of targets 'archive'>
  - type: VirtualMetric/quickRoutes
    name: fw/sentinel
    properties:
      deviceId: <id of devices 'fw'>
      pipelineId: <id of pipelines 'mask_pii'>
      targetId: <id of targets 'sentinel'>
  - type: VirtualMetric/quickRoutes
    name: switches/archive
    properties:
      deviceId: <id of devices 'switches'>
      targetId: <id of targets 'archive'>
  - type: VirtualMetric/quickRoutes
    name: switches/sentinel
    properties:
      deviceId: <id of devices 'switches'>
      pipelineId: <id of pipelines 'mask_pii'>
      targetId: <id of targets 'sentinel'>
  - type: VirtualMetric/targets
    name: archive
    properties:
      properties:
        account: coralogs
        client_id: cora-client
        client_secret: '***'
        container: raw
        tenant_id: cora-tenant
      status: active
      type: azblob
  - type: VirtualMetric/targets
    name: sentinel
    properties:
      properties:
        batch_size: 1000
        client_id: cora-client
        client_secret: '***'
        endpoint: https://cora.ingest.monitor.azure.com
        tenant_id: cora-tenant
      status: active
      type: sentinel
outputs: {}
