processors:
  - syslog:
      field: message
  - drop:
      if: "log.syslog.severity.code >= 6"
