Panel Config:
  id: 900
  title: Synthetic
  data source:
    - metric_table:
        id: 901
        header: {metric: Metric, value: Avg}
        metric:
          Cycles per wave: {value: AVG($GRBM_GUI_ACTIVE_PER_XCD / SQ_WAVES)}
