# Alert rules for Prometheus. Scrape offerscope's /metrics in a job named "offerscope".
#
# An alert links to the address that was scraped. If people reach offerscope at another, give the target a label such
# as public_url: https://offerscope.example.com, without a path. Under --clusters, a summary begins with the name of
# its cluster.
groups:
  - name: offerscope-cluster
    rules:
      - alert: MesosServiceDown
        expr: max without (severity) (offerscope_finding{kind="service_short", severity="error"})
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ with $labels.cluster }}{{ . }}: {{ end }}Service {{ $labels.culprit }} has no instance left"
          url: '{{ or $labels.public_url (print "http://" $labels.instance) }}{{ $labels.page }}'
      - alert: MesosServiceShort
        expr: max without (severity) (offerscope_finding{kind="service_short", severity="warning"})
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ with $labels.cluster }}{{ . }}: {{ end }}Service {{ $labels.culprit }} has lost instances that are not replaced"
          url: '{{ or $labels.public_url (print "http://" $labels.instance) }}{{ $labels.page }}'
      - alert: MesosCrashLoop
        expr: max without (severity) (offerscope_finding{kind="crash_loop", severity!="info"})
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ with $labels.cluster }}{{ . }}: {{ end }}Task {{ $labels.culprit }} keeps failing"
          url: '{{ or $labels.public_url (print "http://" $labels.instance) }}{{ $labels.page }}'
      - alert: MesosFailingAgent
        expr: max without (severity) (offerscope_finding{kind="failing_agent", severity!="info"})
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ with $labels.cluster }}{{ . }}: {{ end }}Tasks fail on {{ $labels.culprit }}, and not on other agents"
          url: '{{ or $labels.public_url (print "http://" $labels.instance) }}{{ $labels.page }}'
      - alert: MesosOffersHeld
        expr: max without (severity) (offerscope_finding{kind="offers_held", severity!="info"})
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ with $labels.cluster }}{{ . }}: {{ end }}Framework {{ $labels.culprit }} holds offers that others are waiting for"
          url: '{{ or $labels.public_url (print "http://" $labels.instance) }}{{ $labels.page }}'
      - alert: MesosNoOffers
        expr: max without (severity) (offerscope_finding{kind="no_offers", severity!="info"})
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ with $labels.cluster }}{{ . }}: {{ end }}Framework {{ $labels.culprit }} asks for offers, and can be offered no agent"
          url: '{{ or $labels.public_url (print "http://" $labels.instance) }}{{ $labels.page }}'
      - alert: MesosUselessOffers
        expr: max without (severity) (offerscope_finding{kind="useless_offers", severity!="info"})
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ with $labels.cluster }}{{ . }}: {{ end }}Framework {{ $labels.culprit }} gets only offers that lack CPU or memory"
          url: '{{ or $labels.public_url (print "http://" $labels.instance) }}{{ $labels.page }}'
      - alert: MesosQuotaLimit
        expr: max without (severity) (offerscope_finding{kind="quota_limit", severity!="info"})
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ with $labels.cluster }}{{ . }}: {{ end }}Role {{ $labels.culprit }} is at a limit that blocks its frameworks"
          url: '{{ or $labels.public_url (print "http://" $labels.instance) }}{{ $labels.page }}'
      - alert: MesosAgentsLost
        expr: max without (severity) (offerscope_finding{kind="agents_lost", severity!="info"})
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ with $labels.cluster }}{{ . }}: {{ end }}The master has lost agents{{ with $labels.culprit }}, such as {{ . }}{{ end }}"
          url: '{{ or $labels.public_url (print "http://" $labels.instance) }}{{ $labels.page }}'
      - alert: MesosFrameworkAway
        expr: max without (severity) (offerscope_finding{kind=~"framework_disconnected|framework_not_back", severity!="info"})
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ with $labels.cluster }}{{ . }}: {{ end }}Framework {{ $labels.culprit }} holds resources, and its scheduler is disconnected"
          url: '{{ or $labels.public_url (print "http://" $labels.instance) }}{{ $labels.page }}'
      - alert: MesosStuckTask
        expr: max without (severity) (offerscope_finding{kind="stuck_task", severity!="info"})
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ with $labels.cluster }}{{ . }}: {{ end }}Tasks of framework {{ $labels.culprit }} are stuck"
          url: '{{ or $labels.public_url (print "http://" $labels.instance) }}{{ $labels.page }}'
      - alert: MesosStuckDrain
        expr: max without (severity) (offerscope_finding{kind="stuck_drain", severity!="info"})
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ with $labels.cluster }}{{ . }}: {{ end }}Framework {{ $labels.culprit }} holds up the drain of an agent"
          url: '{{ or $labels.public_url (print "http://" $labels.instance) }}{{ $labels.page }}'
  # Without these, silence could mean that nothing is being checked.
  - name: offerscope-itself
    rules:
      - alert: OfferscopeDown
        expr: up{job="offerscope"} == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Prometheus cannot scrape offerscope at {{ $labels.instance }}"
          url: '{{ or $labels.public_url (print "http://" $labels.instance) }}'
      - alert: OfferscopeCannotReadMaster
        expr: offerscope_up == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ with $labels.cluster }}{{ . }}: {{ end }}offerscope at {{ $labels.instance }} cannot read the Mesos master"
          url: '{{ or $labels.public_url (print "http://" $labels.instance) }}'
      - alert: OfferscopeCannotReadMarathon
        expr: offerscope_marathon_up == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ with $labels.cluster }}{{ . }}: {{ end }}offerscope at {{ $labels.instance }} cannot read Marathon"
          url: '{{ or $labels.public_url (print "http://" $labels.instance) }}'
      - alert: OfferscopeNotRecording
        expr: offerscope_history_up == 0 and on (job, instance, cluster) offerscope_up == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ with $labels.cluster }}{{ . }}: {{ end }}offerscope at {{ $labels.instance }} cannot write its history"
          url: '{{ or $labels.public_url (print "http://" $labels.instance) }}'
