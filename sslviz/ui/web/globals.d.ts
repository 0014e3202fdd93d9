interface Window {
  Plotly: any;
  sslvizClicks: (event: MouseEvent) => void;
  sslvizTabs: (event: KeyboardEvent) => void;
}
