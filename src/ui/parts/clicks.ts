type OnClick = (event: MouseEvent) => void;

/** A double click counts once: its second half would undo the first, or land on the row that has moved up. */
export function singleClick(act: OnClick): OnClick {
  return (event) => {
    if (event.detail < 2) act(event);
  };
}

/** For a button that its own click removes: focus moves to the list, not to the top of the page. */
export function keepingFocus(act: () => void): OnClick {
  return singleClick((event) => {
    (event.target as Element)
      .closest('main')
      ?.querySelector<HTMLElement>('.recommendations')
      ?.focus({ preventScroll: true });
    act();
  });
}
