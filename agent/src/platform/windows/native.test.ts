import { describeWithWine, useWine } from '../../testing/wine';

describeWithWine('under Wine', () => {
  const windows = useWine();

  test("a failed call's error number can be read", async () => {
    const answer = await windows.evaluate(`
      import { closeHandle, lastError } from './platform/windows/native';
      console.log(JSON.stringify([closeHandle(0x7ff0), lastError()]));
    `);
    expect(answer).toEqual([0, 6]);
  });
});
