import { utcParse } from 'd3-time-format';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTimeOfDay, parseCalendarDate } from '../../../src/io/cells/calendar.ts';

const SEEDED = { seed: 1, numRuns: 3000 };
const parseWithFormats = (formats, text) =>
  (formats
    .map((format) => utcParse(format)(text))
    .find(Boolean)
    ?.getTime() ?? NaN) / 1000;
const digitsUpTo = (max) =>
  fc.tuple(fc.nat(max), fc.nat(2)).map(([number, width]) => String(number).padStart(width, '0'));

test('parseCalendarDate matches d3-time-format', () => {
  const formats = ['%y', '%Y'].flatMap((year) => ['%m', '%b', '%B'].map((month) => `${year} ${month} %d`));
  const year = fc.oneof(
    digitsUpTo(99),
    fc.integer({ min: 1900, max: 2200 }).map(String),
    fc.constant('20245'),
  );
  const names = fc.constantFrom(
    'Jan',
    'feb',
    'MARCH',
    'May',
    'June',
    'Sep',
    'december',
    'Janu',
    'soon',
    '101',
  );
  const day = fc.oneof(digitsUpTo(32), fc.constantFrom('x', '123'));
  fc.assert(
    fc.property(year, fc.oneof(digitsUpTo(13), names), day, (...fields) => {
      expect(parseCalendarDate(...fields)).toBe(parseWithFormats(formats, fields.join(' ')));
    }),
    SEEDED,
  );
});

test('parseTimeOfDay matches d3-time-format', () => {
  const formats = ['%H:%M:%S', '%H:%M', '%I:%M:%S%p', '%I:%M%p'].flatMap((clock) => [clock, `${clock}%Z`]);
  const clock = fc.tuple(
    digitsUpTo(24),
    fc.array(digitsUpTo(60), { maxLength: 3 }).map((parts) => parts.map((part) => `:${part}`).join('')),
    fc.constantFrom('', '', 'AM', 'pm', 'x'),
    fc.constantFrom('', 'Z', '+01', '-0530', '+05:45', '-00:30', '+1'),
  );
  fc.assert(
    fc.property(clock, (parts) => {
      const text = parts.join('');
      expect(parseTimeOfDay(text)).toBe(parseWithFormats(formats, text) - parseWithFormats(formats, '0:00'));
    }),
    SEEDED,
  );
});
