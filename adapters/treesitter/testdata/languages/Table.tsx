import React, { memo, useState } from 'react';

interface Props<Row> {
  rows: Row[];
  onPick?(row: Row): void;
}

export function Table<Row extends { id: string }>({ rows, onPick }: Props<Row>) {
  const [picked, setPicked] = useState<Row>();
  return <table>{rows.map((row) => <Line key={row.id} label={row.id} />)}</table>;
}

const Line: React.FC<{ label: string }> = ({ label }) => (
  <tr>
    <td>{label}</td>
  </tr>
);

export const Footer = memo(({ count }: { count: number }) => {
  return <p>{count} rows</p>;
});

export default class Boundary extends React.Component<{}, { failed: boolean }> {
  state = { failed: false };
  render() {
    return <>{this.props.children}</>;
  }
}

namespace Table.Parts {
  export const Empty = () => <p>Nothing yet</p>;
}
