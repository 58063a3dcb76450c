import { describe, expect, it } from "vitest";
import { timelineOf } from "./timeline";

const ran = (created_at, duration_seconds) => ({ created_at, duration_seconds });

describe("timelineOf", () => {
  it("draws parallel work overlapping, and counts its time once", () => {
    const timeline = timelineOf([ran(100, 40), ran(110, 10)]);
    expect(timeline.extentOf(ran(110, 10))).toEqual({ left: 0.25, width: 0.25 });
    expect(timeline).toMatchObject({ busySeconds: 40, breaks: [] });
  });

  it("shortens a pause of days, so that minutes of work stay visible", () => {
    const [monday, friday] = [ran(0, 60), ran(345_660, 60)];
    const timeline = timelineOf([friday, monday]);
    expect(timeline.extentOf(monday).width).toBeGreaterThan(0.4);
    expect(timeline.extentOf(friday).left).toBeGreaterThan(0.5);
    expect(timeline.breaks).toMatchObject([{ seconds: 345_600 }]);
  });

  it("clips a parent that began earlier and ended later", () => {
    expect(timelineOf([ran(100, 10)]).extentOf(ran(0, 1_000))).toEqual({ left: 0, width: 1 });
  });

  it("places work that took no time", () => {
    expect(timelineOf([ran(5, 0)]).extentOf(ran(5, 0))).toEqual({ left: 0, width: 0 });
  });
});
