interface Window {
  Plotly: any;
  sslvizClicks: (event: MouseEvent) => void;
}
