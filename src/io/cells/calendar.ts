/** Converts date and time fields to seconds, or NaN. d3-time-format would add 5 kB to the page's first download. */

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const TIME_OF_DAY = /^(\d\d?):(\d\d?)(?::(\d\d?))?(?:([ap])m)?(?:Z|([+-])(\d\d)(?::?(\d\d))?)?$/i;

/** The Unix time of the date's midnight in UTC. `month` is a number, an English name or its abbreviation. */
export function parseCalendarDate(year: string, month: string, day: string): number {
  if (!/^\d{1,4}$/.test(year) || !/^\d\d?$/.test(day)) return NaN;
  const monthName = month.toLowerCase().replace(/^sept$/, 'sep');
  const monthNumber = /^\d\d?$/.test(month)
    ? Number(month)
    : MONTHS.findIndex((name) => name === monthName || name.slice(0, 3) === monthName) + 1 || NaN;
  // As in POSIX, two-digit years are 1969 to 2068.
  const century = year.length > 2 ? 0 : Number(year) > 68 ? 1900 : 2000;
  return new Date(0).setUTCFullYear(century + Number(year), monthNumber - 1, Number(day)) / 1000;
}

/** Seconds since midnight in UTC, for a `text` such as `13:05`, `1:05:30PM` or `13:05+01:00`. */
export function parseTimeOfDay(text: string): number {
  const match = TIME_OF_DAY.exec(text);
  if (!match) return NaN;
  const [, hour, minute, second = 0, meridiem, sign, zoneHours = 0, zoneMinutes = 0] = match;
  const hours = meridiem ? (Number(hour) % 12) + (/p/i.test(meridiem) ? 12 : 0) : Number(hour);
  const offsetMinutes = (sign === '-' ? -1 : 1) * (60 * Number(zoneHours) + Number(zoneMinutes));
  return 60 * (60 * hours + Number(minute) - offsetMinutes) + Number(second);
}
