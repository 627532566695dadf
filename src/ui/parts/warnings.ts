import { nothing } from 'lit';
import type { Note } from '../../index.ts';
import { inPageWords } from '../reader-notes.ts';
import { leavingOut } from '../state/corrections.ts';
import type { Session } from '../state/session.ts';
import { notice, type Part } from './status.ts';

/** One warning at a time: doubts about the reading come first. The Data view has those in place. */
export function warning(session: Session): Part {
  const { doubts, charges } = session.warnings;
  if (doubts.length > 0) return session.settings.view === 'data' ? nothing : misread(session, doubts);
  return charges ? noProducts(session, charges) : nothing;
}

function misread({ warnings, settings }: Session, doubts: Note[]): Part {
  return notice(
    {
      tone: 'info',
      title: 'This file may have been misread',
      text: doubts.map(inPageWords).join(' '),
      action: { label: 'Check the reading', run: () => settings.show('data') },
    },
    () => warnings.dismiss(doubts),
  );
}

/** Offers to leave out what would otherwise be recommended with every order. */
function noProducts({ warnings, data }: Session, charges: Note): Part {
  const { finding = '', items, names } = charges.params;
  const named = (items as string[]).map((item, at) => ({ item, title: (names as string[])[at] }));
  return notice(
    {
      tone: 'info',
      title: 'These may not be products',
      text: finding,
      action: { label: 'Leave them out', run: () => void data.correct(leavingOut(named, true)) },
    },
    () => warnings.dismiss([charges]),
  );
}
