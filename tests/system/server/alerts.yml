# Cases for `promtool test rules`.
rule_files: [../../../deploy/prometheus-rules.yml]
tests:
  - name: An alert names the culprit, links to the scraped address, and ends with its finding
    interval: 1m
    input_series:
      - series: 'offerscope_finding{instance="scope:8080", kind="crash_loop", severity="warning", culprit="billing", page="/findings?finding=a"}'
        values: 1 1 1 stale
    alert_rule_test:
      - { alertname: MesosCrashLoop, eval_time: 0m, exp_alerts: [] }
      - alertname: MesosCrashLoop
        eval_time: 2m
        exp_alerts:
          - exp_labels:
              {
                instance: "scope:8080",
                kind: crash_loop,
                severity: warning,
                culprit: billing,
                page: "/findings?finding=a",
              }
            exp_annotations: { summary: Task billing keeps failing, url: "http://scope:8080/findings?finding=a" }
      - { alertname: MesosCrashLoop, eval_time: 4m, exp_alerts: [] }
      - { alertname: MesosFailingAgent, eval_time: 2m, exp_alerts: [] }

  - name: A public address is used for the link, and a change of severity does not start the wait again
    interval: 1m
    input_series:
      - series: 'offerscope_finding{public_url="https://scope.example.com", kind="quota_limit", severity="warning", culprit="batch", page="/mesos/findings"}'
        values: 1x6 stale
      - series: 'offerscope_finding{public_url="https://scope.example.com", kind="quota_limit", severity="error", culprit="batch", page="/mesos/findings"}'
        values: _x7 1x10
    alert_rule_test:
      - alertname: MesosQuotaLimit
        eval_time: 11m
        exp_alerts:
          - exp_labels:
              {
                public_url: "https://scope.example.com",
                kind: quota_limit,
                severity: warning,
                culprit: batch,
                page: /mesos/findings,
              }
            exp_annotations:
              {
                summary: Role batch is at a limit that blocks its frameworks,
                url: "https://scope.example.com/mesos/findings",
              }

  - name: A finding that is only for information raises nothing
    interval: 1m
    input_series:
      - series: 'offerscope_finding{kind="stuck_task", severity="info", culprit="marathon"}'
        values: 1x20
    alert_rule_test:
      - { alertname: MesosStuckTask, eval_time: 20m, exp_alerts: [] }

  - name: Agents that the master does not name are still reported
    interval: 1m
    input_series:
      - series: 'offerscope_finding{instance="scope:8080", kind="agents_lost", severity="warning", page="/findings"}'
        values: 1x5
    alert_rule_test:
      - alertname: MesosAgentsLost
        eval_time: 2m
        exp_alerts:
          - exp_labels: { instance: "scope:8080", kind: agents_lost, severity: warning, page: /findings }
            exp_annotations: { summary: The master has lost agents, url: "http://scope:8080/findings" }

  - name: A master that cannot be read is an alert after five minutes, and a short failure is none
    interval: 1m
    input_series:
      - series: 'offerscope_up{instance="scope:8080"}'
        values: 1 0 0 1 0x10
    alert_rule_test:
      - { alertname: OfferscopeCannotReadMaster, eval_time: 8m, exp_alerts: [] }
      - alertname: OfferscopeCannotReadMaster
        eval_time: 10m
        exp_alerts:
          - exp_labels: { instance: "scope:8080", severity: warning }
            exp_annotations:
              { summary: "offerscope at scope:8080 cannot read the Mesos master", url: "http://scope:8080" }

  - name: A service with no instance left is critical, and is named
    interval: 1m
    input_series:
      - series: 'offerscope_finding{instance="scope:8080", kind="service_short", severity="error", culprit="/auth/login", page="/f"}'
        values: 1x9
    alert_rule_test:
      - alertname: MesosServiceDown
        eval_time: 2m
        exp_alerts:
          - exp_labels:
              { instance: "scope:8080", kind: service_short, severity: critical, culprit: /auth/login, page: /f }
            exp_annotations: { summary: Service /auth/login has no instance left, url: "http://scope:8080/f" }
      - { alertname: MesosServiceShort, eval_time: 8m, exp_alerts: [] }

  - name: A Marathon that cannot be read is an alert after five minutes
    interval: 1m
    input_series:
      - series: 'offerscope_marathon_up{instance="scope:8080"}'
        values: 1 0x10
    alert_rule_test:
      - { alertname: OfferscopeCannotReadMarathon, eval_time: 4m, exp_alerts: [] }
      - alertname: OfferscopeCannotReadMarathon
        eval_time: 7m
        exp_alerts:
          - exp_labels: { instance: "scope:8080", severity: warning }
            exp_annotations: { summary: "offerscope at scope:8080 cannot read Marathon", url: "http://scope:8080" }

  - name: Of several clusters, only the one at fault is named
    interval: 1m
    input_series:
      - { series: 'offerscope_history_up{instance="scope", cluster="prod"}', values: 0x10 }
      - { series: 'offerscope_up{instance="scope", cluster="prod"}', values: 0x10 }
      - { series: 'offerscope_up{instance="scope", cluster="staging"}', values: 1x10 }
    alert_rule_test:
      - { alertname: OfferscopeNotRecording, eval_time: 10m, exp_alerts: [] }
      - alertname: OfferscopeCannotReadMaster
        eval_time: 10m
        exp_alerts:
          - exp_labels: { instance: scope, cluster: prod, severity: warning }
            exp_annotations: { summary: "prod: offerscope at scope cannot read the Mesos master", url: "http://scope" }
