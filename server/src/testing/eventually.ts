/** Waits until the check stops throwing. */
export async function eventually<Result>(check: () => Result | Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await check();
    } catch (error) {
      if (tries === 800) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}
