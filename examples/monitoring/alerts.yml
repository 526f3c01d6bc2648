# Alerts on the output of "crossfade status --since 24h --prometheus FILE", run every 5 minutes.
# docs/status.md explains the metrics. After a change, run "promtool test rules alerts-test.yml".
groups:
  - name: crossfade
    rules:
      - alert: CrossfadeStatusMissing
        expr: absent(crossfade_status_timestamp_seconds)
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: No cluster's status is scraped. Check the cron job and node_exporter.

      - alert: CrossfadeStatusStale
        expr: time() - max by (cluster) (crossfade_status_timestamp_seconds) > 30 * 60
        labels: {severity: warning}
        annotations:
          summary: The status of {{ $labels.cluster }} is over 30 minutes old. Check the cron job.

      - alert: CrossfadeStatusIncomplete
        expr: max by (cluster, part) (crossfade_readable) == 0
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: The status of {{ $labels.cluster }} lacks its part "{{ $labels.part }}". Run crossfade status for the reason.

      - alert: CrossfadeApplicationsRefused
        expr: max by (cluster) (crossfade_warnings{id="applications-refused"})
        for: 6m
        labels: {severity: critical}
        annotations:
          summary: NodeManagers of {{ $labels.cluster }} refuse new applications. Their logs say why.

      - alert: CrossfadeNotRecording
        expr: |
          max by (cluster) (crossfade_warnings{id=~"no-recorder|records-late"})
            unless on (cluster) crossfade_phase{phase="install"} == 1
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: Jobs of {{ $labels.cluster }} are not recorded, so those that break are not held.

      - alert: CrossfadeRecordsDropped
        expr: |
          max by (cluster) (
            crossfade_warnings{id="records-dropped"}
              unless crossfade_warnings{id="records-dropped"} <= crossfade_warnings{id="records-dropped"} offset 1h
          )
        labels: {severity: warning}
        annotations:
          summary: A NodeManager of {{ $labels.cluster }} has dropped records in the last hour.

      - alert: CrossfadePolicyNotFollowed
        expr: max by (cluster, id) (crossfade_warnings{id=~"policy-refused|policy-differs|rules-skipped"})
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: Nodes of {{ $labels.cluster }} do not follow the published policy ({{ $labels.id }}).

      # While the plugin is installed and while a runtime is removed, nodes differ on purpose.
      - alert: CrossfadeNodesDiffer
        expr: |
          max by (cluster, id) (crossfade_blockers{id=~"no-plugin|observe-only|no-hadoop3-runtime|runtimes-differ"})
            and on (cluster) crossfade_phase{phase=~"roll|finalize|switch|commit"} == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: What a job gets in {{ $labels.cluster }} depends on its node ({{ $labels.id }}).

      # The two sides run different jobs, so this asks for a wide margin.
      - alert: CrossfadeFailuresOnHadoop3
        expr: |
          max by (cluster) (crossfade_failure_ratio{hadoop="3"})
            > 0.01 + 2 * max by (cluster) (crossfade_failure_ratio{hadoop="2"})
            and max by (cluster) (crossfade_runs{hadoop="3", result="failed"}) >= 20
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value | humanizePercentage }} of the runs on Hadoop 3 in {{ $labels.cluster }} fail, over twice the share on Hadoop 2.'

      - alert: CrossfadeManyNewHolds
        expr: max by (cluster) (crossfade_held_jobs - crossfade_held_jobs offset 1h) >= 10
        labels: {severity: warning}
        annotations:
          summary: '{{ $value }} more jobs of {{ $labels.cluster }} are held than an hour ago.'
