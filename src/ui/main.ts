import './styles/base.css';
import './styles/controls.css';
import './styles/shell.css';
import './styles/status.css';
import './styles/lists.css';
import './styles/tiles.css';
import './app.ts';
import './offline/register.ts';
