/** The scratch Windows itself, where a fault of Wine's would fail some other test now and then. */
import fs from 'node:fs';
import { Wine } from '../../../tooling/wine';
import { eventually } from './scratch';
import { describeWithWine, useWine } from './wine';

describeWithWine('the scratch Windows', () => {
  const windows = useWine();

  async function startOfHeap() {
    const script = windows.script(`console.log('ready'); setTimeout(() => undefined, 60_000);`);
    const { child, output, ended } = windows.wine.start([Wine.NODE, script]);
    await eventually(() => expect(output()).toContain('ready'));
    const maps = fs.readFileSync(`/proc/${child.pid}/maps`, 'utf8');
    child.kill();
    await ended;
    return /^(\w+)-.*\[heap\]$/m.exec(maps)![1];
  }

  test("a program's heap is not placed by chance", async () => {
    expect(await startOfHeap()).toBe(await startOfHeap());
  });

  test('it boots with its disks, and without USB', async () => {
    await windows.wine.shutDown();
    const env = { WINEDEBUG: '-all,trace+loaddll' };
    const { output } = await windows.wine.run(['cmd', '/c', 'exit'], { env });
    expect(output).toContain('mountmgr.sys');
    expect(output).not.toContain('wineusb.sys');
  });
});
