# For "promtool test rules". Each alert fires once, beside a cluster for which it must not.
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: the status itself
    interval: 1m
    input_series:
      - {series: 'crossfade_status_timestamp_seconds{cluster="fresh"}', values: 0+60x40}
      - {series: 'crossfade_status_timestamp_seconds{cluster="a"}', values: 0x40}
      - {series: 'crossfade_readable{cluster="a", part="records"}', values: 0x40}
      - {series: 'crossfade_readable{cluster="failover", part="yarn"}', values: 1x30 0x9}
    alert_rule_test:
      - {alertname: CrossfadeStatusMissing, eval_time: 40m, exp_alerts: []}
      - alertname: CrossfadeStatusMissing
        eval_time: 80m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: No cluster's status is scraped. Check the cron job and node_exporter.
      - alertname: CrossfadeStatusStale
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, cluster: a}
            exp_annotations:
              summary: The status of a is over 30 minutes old. Check the cron job.
      - alertname: CrossfadeStatusIncomplete
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, cluster: a, part: records}
            exp_annotations:
              summary: The status of a lacks its part "records". Run crossfade status for the reason.

  - name: the nodes
    interval: 1m
    input_series:
      - {series: 'crossfade_phase{cluster="a", phase="install"}', values: 0x40}
      - {series: 'crossfade_phase{cluster="a", phase="switch"}', values: 1x40}
      - {series: 'crossfade_warnings{cluster="a", id="records-late"}', values: 5+5x40}
      - {series: 'crossfade_warnings{cluster="a", id="applications-refused"}', values: 2x40}
      - {series: 'crossfade_warnings{cluster="a", id="policy-differs"}', values: 2x40}
      - {series: 'crossfade_blockers{cluster="a", id="no-plugin"}', values: 1x40}
      - {series: 'crossfade_phase{cluster="new", phase="install"}', values: 1x40}
      - {series: 'crossfade_phase{cluster="new", phase="switch"}', values: 0x40}
      - {series: 'crossfade_warnings{cluster="new", id="no-recorder"}', values: 1x40}
      - {series: 'crossfade_warnings{cluster="new", id="applications-refused"}', values: _x36 1x4}
      - {series: 'crossfade_warnings{cluster="new", id="policy-differs"}', values: _x36 9x4}
      - {series: 'crossfade_blockers{cluster="new", id="no-plugin"}', values: 9x40}
    alert_rule_test:
      - alertname: CrossfadeApplicationsRefused
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical, cluster: a}
            exp_annotations:
              summary: NodeManagers of a refuse new applications. Their logs say why.
      - alertname: CrossfadeNotRecording
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical, cluster: a}
            exp_annotations:
              summary: Jobs of a are not recorded, so those that break are not held.
      - alertname: CrossfadePolicyNotFollowed
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical, cluster: a, id: policy-differs}
            exp_annotations:
              summary: Nodes of a do not follow the published policy (policy-differs).
      - alertname: CrossfadeNodesDiffer
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, cluster: a, id: no-plugin}
            exp_annotations:
              summary: What a job gets in a depends on its node (no-plugin).

  - name: the jobs
    interval: 1m
    input_series:
      - {series: 'crossfade_failure_ratio{cluster="a", hadoop="2"}', values: 0.03x90}
      - {series: 'crossfade_failure_ratio{cluster="a", hadoop="3"}', values: 0.08x90}
      - {series: 'crossfade_runs{cluster="a", hadoop="3", result="failed"}', values: 80x90}
      - {series: 'crossfade_held_jobs{cluster="a"}', values: 3x60 15x30}
      - {series: 'crossfade_warnings{cluster="a", id="records-dropped"}', values: _x60 7x30}
      - {series: 'crossfade_failure_ratio{cluster="usual", hadoop="2"}', values: 0.03x90}
      - {series: 'crossfade_failure_ratio{cluster="usual", hadoop="3"}', values: 0.05x90}
      - {series: 'crossfade_runs{cluster="usual", hadoop="3", result="failed"}', values: 80x90}
      - {series: 'crossfade_held_jobs{cluster="usual"}', values: 40x60 42x30}
      - {series: 'crossfade_warnings{cluster="usual", id="records-dropped"}', values: 7x90}
      - {series: 'crossfade_failure_ratio{cluster="few", hadoop="2"}', values: 0.03x90}
      - {series: 'crossfade_failure_ratio{cluster="few", hadoop="3"}', values: 0.5x90}
      - {series: 'crossfade_runs{cluster="few", hadoop="3", result="failed"}', values: 2x90}
    alert_rule_test:
      - alertname: CrossfadeFailuresOnHadoop3
        eval_time: 90m
        exp_alerts:
          - exp_labels: {severity: warning, cluster: a}
            exp_annotations:
              summary: 8% of the runs on Hadoop 3 in a fail, over twice the share on Hadoop 2.
      - alertname: CrossfadeManyNewHolds
        eval_time: 90m
        exp_alerts:
          - exp_labels: {severity: warning, cluster: a}
            exp_annotations:
              summary: 12 more jobs of a are held than an hour ago.
      - alertname: CrossfadeRecordsDropped
        eval_time: 90m
        exp_alerts:
          - exp_labels: {severity: warning, cluster: a}
            exp_annotations:
              summary: A NodeManager of a has dropped records in the last hour.
